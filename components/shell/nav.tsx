import Link, { useLinkStatus } from "next/link";
import { usePathname, useRouter } from "next/navigation";
import { cx } from "@/components/ui/cx";
import { useCommands } from "./commands";
import { PAGES } from "./pages";

export function Nav({ counts }: { counts: Record<string, number> }) {
  const here = `/${usePathname().split("/")[1]}`;
  const router = useRouter();
  useCommands(
    "Go to",
    PAGES.map(({ path, name, key }) => ({ title: name, keys: [`g ${key}`], run: () => router.push(path) })),
  );
  return (
    <nav
      aria-label="Pages"
      className="flex gap-0.5 max-md:fixed max-md:inset-x-0 max-md:bottom-0 max-md:z-30 max-md:h-(--tab-bar) max-md:overflow-x-auto max-md:border-t max-md:bg-paper max-md:px-1.5 max-md:pt-[3px] md:flex-col"
    >
      {PAGES.map(({ path, name }) => (
        <Link
          key={path}
          href={path}
          prefetch={false}
          aria-current={path === here ? "page" : undefined}
          className={cx(
            "flex h-[34px] items-center justify-between gap-1 whitespace-nowrap rounded-lg px-1.5 -outline-offset-2 max-md:h-11 max-md:flex-auto max-md:justify-center max-md:text-[13px] md:px-2.5",
            path === here ? "bg-wash font-semibold" : "text-soft hover:bg-wash/60 hover:text-ink",
          )}
        >
          <Label name={name} />
          {Boolean(counts[path]) && (
            <span className={cx("tabular-nums", path !== "/" && "max-md:hidden")}>{counts[path]}</span>
          )}
        </Link>
      ))}
    </nav>
  );
}

// This stands in for a loading.tsx, behind which React would hold each page's first paint back for 300 ms.
function Label({ name }: { name: string }) {
  const { pending } = useLinkStatus();
  return (
    <span aria-busy={pending} className={cx(pending && "animate-pulse text-ink")}>
      {name}
    </span>
  );
}
