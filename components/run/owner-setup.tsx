import { Inline } from "@/components/ui/inline";
import { describeSetups } from "@/lib/display";
import type { LoadedSetup } from "@/lib/instructions";
import { Fold, Scroller } from "./output";

/** What the agents had of the owner's instructions, skills and settings. */
export function OwnerSetup({ setups }: { setups: LoadedSetup[] }) {
  const groups = describeSetups(setups);
  if (groups.length === 0) return null;
  const count = (side: "loaded" | "leftOut") =>
    new Set(groups.flatMap((group) => group[side].map(({ label }) => label))).size;
  const leftOut = count("leftOut") ? `, ${count("leftOut")} left out` : "";
  return (
    <Fold title={`Your set-up: ${count("loaded")} loaded${leftOut}`}>
      <Scroller label="Your set-up" className="max-h-96 space-y-3 text-xs">
        {groups.map(({ who, loaded, leftOut }) => (
          <div key={who} className="space-y-1">
            <p className="wrap-anywhere font-medium">{who}</p>
            <ul className="space-y-1">
              {[...leftOut, ...loaded].map(({ label, loaded, note }) => (
                <li key={`${label} ${note}`} className="wrap-anywhere">
                  <span className={loaded ? "text-soft" : "font-medium"}>{loaded ? "Loaded" : "Left out"}: </span>
                  {label}
                  {note && <span className="block text-soft">{loaded ? note : <Inline>{note}</Inline>}</span>}
                </li>
              ))}
            </ul>
          </div>
        ))}
      </Scroller>
    </Fold>
  );
}
