import { Command } from "cmdk";
import { useState } from "react";
import { flushSync } from "react-dom";

import { commandGroups } from "./commands";
import { KeyCaps } from "./key-caps";

export function Palette({ onClose }: { onClose: () => void }) {
  // As they were when it opened, so that a command acts on what the owner was looking at.
  const [groups] = useState(commandGroups);
  const choose = (run: () => void) => {
    // Closing gives the focus back, which must happen before the command moves it.
    flushSync(onClose);
    run();
  };
  return (
    <Command label="Type a command" loop vimBindings={false}>
      <Command.Input
        autoFocus
        data-autofocus
        placeholder="Type a command…"
        className="h-12 w-full border-b px-4 text-base outline-none"
      />
      <Command.List className="max-h-[min(24rem,60vh)] scroll-py-2 overflow-y-auto p-2">
        <Command.Empty className="px-2.5 py-6 text-center text-soft">No such command on this page.</Command.Empty>
        {groups.map(({ name, commands }) => {
          const offered = commands.filter(({ disabled, keysOnly }) => !disabled && !keysOnly);
          return offered.length === 0 ? null : (
            <Command.Group
              key={name}
              value={name}
              heading={<span className="eyebrow block px-2.5 pt-2 pb-1">{name}</span>}
            >
              {offered.map(({ title, keys, run }) => (
                <Command.Item
                  key={title}
                  value={`${title} (${name})`}
                  onSelect={() => choose(run)}
                  className="flex h-9 cursor-pointer items-center justify-between gap-4 rounded-md px-2.5 data-[selected=true]:bg-wash"
                >
                  <span className="truncate">{title}</span>
                  {keys?.[0] && <KeyCaps binding={keys[0]} />}
                </Command.Item>
              ))}
            </Command.Group>
          );
        })}
      </Command.List>
    </Command>
  );
}
