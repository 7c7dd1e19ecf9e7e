import { ArrowRight } from "lucide-react";
import { useRouter } from "next/navigation";
import { useCommands } from "@/components/shell/commands";
import { ButtonLink } from "@/components/ui/button";
import { countOf } from "@/lib/text";
import type { RunView } from "@/lib/views";

/** Leads from an answered gate two to the next. */
export function NextGate({ run, title, waiting }: NonNullable<RunView["nextGate"]>) {
  const router = useRouter();
  const page = `/log/${run}`;
  useCommands("Gate two", [{ title: "Open the next change", keys: ["j"], run: () => router.push(page) }]);
  return (
    <p className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
      <ButtonLink href={page} variant="primary" shortcut="j">
        Next change <ArrowRight size={15} />
      </ButtonLink>
      <span className="wrap-anywhere min-w-0 text-soft">
        {title} · {countOf(waiting, "change")} left at gate two
      </span>
    </p>
  );
}
