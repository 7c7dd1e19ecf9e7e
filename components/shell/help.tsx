import { Dialog } from "@/components/ui/dialog";
import { commandGroups } from "./commands";
import { KeyCaps } from "./key-caps";

export function Help({ onClose }: { onClose: () => void }) {
  const groups = commandGroups()
    .map(({ name, commands }) => ({ name, commands: commands.filter((command) => command.keys) }))
    .filter(({ commands }) => commands.length > 0);
  return (
    <Dialog title="Keys" onClose={onClose} wide>
      <div className="gap-10 text-[13px] sm:columns-2">
        {groups.map(({ name, commands }) => (
          <section key={name} className="mb-4 break-inside-avoid">
            <h3 className="eyebrow mb-1">{name}</h3>
            <dl>
              {commands.map(({ title, keys }) => (
                <div key={title} className="flex items-center justify-between gap-4 py-[3px]">
                  <dt className="truncate">{title}</dt>
                  <dd className="flex gap-2">
                    {keys?.map((binding) => (
                      <KeyCaps key={binding} binding={binding} />
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
