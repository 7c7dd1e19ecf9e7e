"use client";

import Link from "next/link";
import { useRouter } from "next/navigation";
import type { GET } from "@/app/api/settings/route";
import { useView } from "@/components/data/use-view";
import { NotifySettings } from "@/components/inbox/notify-settings";
import { ButtonLink } from "@/components/ui/button";
import { cx } from "@/components/ui/cx";
import { Select } from "@/components/ui/field";
import { Page, PageHeader } from "@/components/ui/page";
import { EmptyState, ErrorState } from "@/components/ui/states";
import type { SettingsView, Snapshot } from "@/lib/views";
import { Devices } from "./devices";
import { FileEditor } from "./file-editor";
import { SettingsForm } from "./settings-form";

interface Props {
  first: Snapshot<SettingsView>;
  project?: string;
  tab?: "notify" | "devices" | "file";
}

const TABS = [
  { tab: undefined, name: "General", href: "/settings" },
  { tab: "notify", name: "Notifications", href: "/settings?tab=notify" },
  { tab: "devices", name: "Devices", href: "/settings?tab=devices" },
  { tab: "file", name: "config.yaml", href: "/settings?tab=file" },
];

export function SettingsScreen({ first, project, tab }: Props) {
  const router = useRouter();
  const { data, error } = useView<typeof GET>("/api/settings", { first, input: { project } });
  const { path, file, form, problem, projects, agents } = data;
  return (
    <Page>
      <div className="max-w-4xl">
        <PageHeader title="Settings" note={project}>
          {form && <ButtonLink href="/settings/start">Guided set-up</ButtonLink>}
        </PageHeader>
        {error && <ErrorState message={error.message} className="mb-4" />}
        {problem ? (
          <p className="wrap-anywhere mb-5 leading-relaxed">
            {file
              ? "The config has the error shown above, so Chief starts nothing and the forms are disabled. Fix it here."
              : `The config cannot be read, so Chief starts nothing. ${problem}`}
          </p>
        ) : (
          <nav aria-label="Settings" className="mb-5 flex flex-wrap items-center gap-1 gap-y-2">
            {TABS.filter((each) => each.tab !== "devices" || data.usesDevices).map((each) => {
              const current = project === undefined && each.tab === tab;
              return (
                <Link
                  key={each.name}
                  href={each.href}
                  prefetch={false}
                  aria-current={current ? "page" : undefined}
                  className={cx("rounded-lg px-3 py-1.5", current ? "bg-wash font-medium" : "text-soft hover:text-ink")}
                >
                  {each.name}
                </Link>
              );
            })}
            {projects.length > 0 && (
              <div className="max-sm:w-full sm:ml-2 sm:w-52">
                <Select
                  aria-label="A project's settings"
                  value={project ?? ""}
                  onChange={({ target }) => router.push(`/settings?${new URLSearchParams({ project: target.value })}`)}
                >
                  <option value="" disabled>
                    A project…
                  </option>
                  {projects.map((name) => (
                    <option key={name}>{name}</option>
                  ))}
                </Select>
              </div>
            )}
          </nav>
        )}
        {!form || tab === "file" ? (
          file && <FileEditor path={path} file={file} problem={problem} />
        ) : project !== undefined && !projects.includes(project) ? (
          <EmptyState title={`There is no project "${project}".`} />
        ) : tab === "notify" ? (
          <NotifySettings />
        ) : tab === "devices" ? (
          <Devices />
        ) : (
          <SettingsForm form={form} agents={agents} project={project} />
        )}
      </div>
    </Page>
  );
}
