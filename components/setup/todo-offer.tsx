import { ImportPreview } from "@/components/inbox/import-preview";
import { Card } from "@/components/ui/card";
import { Section } from "@/components/ui/page";
import type { SetupProject } from "@/lib/views";

export function TodoOffer({ projects }: { projects: SetupProject[] }) {
  const withLists = projects.filter(({ todoFiles }) => todoFiles.length > 0);
  if (withLists.length === 0) return null;
  return (
    <Section title="To-do lists that you already keep" className="mt-7">
      <p className="mb-3 text-soft">
        You see what each would become before it is imported. Importing approves nothing.
      </p>
      <Card className="divide-y">
        {withLists.map(({ name }) => (
          <div key={name} className="space-y-2 p-4 md:px-5">
            <h3 className="wrap-anywhere font-serif text-xl">{name}</h3>
            <ImportPreview project={name} />
          </div>
        ))}
      </Card>
    </Section>
  );
}
