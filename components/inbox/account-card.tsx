import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Inline } from "@/components/ui/inline";
import { ErrorState } from "@/components/ui/states";
import { messageOf } from "@/lib/errors";

interface Props {
  name: string;
  tryLabel: string;
  /** Resolves to what to say, and rejects with what went wrong. */
  onTry: () => Promise<string>;
  onRemove: () => void;
  children: ReactNode;
}

type TestState = { is: "untried" | "trying" } | { is: "passed" | "failed"; text: string };

/** A channel or the mail folder, with a button that tries it for real. */
export function AccountCard({ name, tryLabel, onTry, onRemove, children }: Props) {
  const [trial, setTrial] = useState<TestState>({ is: "untried" });
  const attempt = () => {
    setTrial({ is: "trying" });
    onTry().then(
      (text) => setTrial({ is: "passed", text }),
      (error) => setTrial({ is: "failed", text: messageOf(error) }),
    );
  };
  return (
    <fieldset
      aria-label={name}
      className="min-w-0 space-y-3 rounded-lg border p-3"
      onChange={() => setTrial({ is: "untried" })}
    >
      <div className="flex flex-wrap items-center gap-1.5">
        <span className="flex-1 font-medium">{name}</span>
        <Button size="small" disabled={trial.is === "trying"} onClick={attempt}>
          {trial.is === "trying" ? "Trying…" : tryLabel}
        </Button>
        <Button size="small" variant="ghost" onClick={onRemove}>
          Remove
        </Button>
      </div>
      {children}
      {trial.is === "failed" && <ErrorState message={trial.text} />}
      {trial.is === "passed" && (
        <p role="status" className="wrap-anywhere rounded-lg bg-green-wash px-3 py-2">
          <Inline>{trial.text}</Inline>
        </p>
      )}
    </fieldset>
  );
}
