import { useRouter } from "next/navigation";
import type { POST as WRITE } from "@/app/api/orders/create/route";
import { ActionButton } from "@/components/actions/action-button";
import { useAction } from "@/components/data/use-action";
import { useDraft } from "@/components/data/use-draft";
import { OrderText } from "@/components/queue/order-text";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Field, Input, Select, Textarea } from "@/components/ui/field";
import { EmptyState, ErrorState } from "@/components/ui/states";
import { draftKey, type NewOrderText } from "@/lib/types";
import type { SetupProject, SetupView } from "@/lib/views";
import { stepLink } from "./steps";

export function OrderStep({ setup }: { setup: SetupView }) {
  const ready = setup.projects.filter((project) => project.check && !project.problem);
  if (setup.order) return <Approve order={setup.order} />;
  if (ready.length > 0) return <Write projects={ready} />;
  return (
    <EmptyState
      title="No project has a check yet."
      action={<ButtonLink href={stepLink("repos")}>Set a check command</ButtonLink>}
    >
      Chief builds nothing that it cannot check, unless you give "none" as the command.
    </EmptyState>
  );
}

function Write({ projects }: { projects: SetupProject[] }) {
  const router = useRouter();
  const [draft, setDraft] = useDraft(draftKey.newOrder, null);
  const usual =
    projects.find(({ name }) => name === draft?.project) ??
    projects.find(({ rehearsal }) => rehearsal.last?.ok) ??
    projects[0];
  // The draft is the queue's too, where nothing but the owner's own choice may make it autonomous.
  const order: NewOrderText = {
    title: "",
    body: "",
    fields: [],
    art: "dialog",
    prio: "medium",
    ...draft,
    project: usual?.name ?? "",
  };
  const { project, title, body, prio } = order;
  const fields = Object.fromEntries(order.fields.flatMap(({ name, value }) => (name && value ? [[name, value]] : [])));
  const change = (patch: Partial<NewOrderText>) => setDraft({ ...order, ...patch });
  const write = useAction<typeof WRITE>("/api/orders/create", {
    inline: true,
    onSuccess: ({ id }) => router.push(stepLink("order", id)),
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        write.mutate({ project, title, body, prio, fields, art: "autonomous" });
      }}
    >
      <Card className="grid gap-4 p-4 sm:grid-cols-[12rem_1fr] md:p-5">
        <p className="col-span-full leading-relaxed">Pick something small whose result you can judge at a glance.</p>
        <Field label="Project">
          <Select value={project} onChange={(event) => change({ project: event.target.value })}>
            {projects.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
        <Field label="Title">
          <Input
            value={title}
            onChange={(event) => change({ title: event.target.value })}
            required
            placeholder="Say in the README how to run the tests"
          />
        </Field>
        <Field label="What should be true afterwards?" className="col-span-full">
          <Textarea value={body} onChange={(event) => change({ body: event.target.value })} rows={4} />
        </Field>
        {write.error && <ErrorState message={write.error.message} className="col-span-full" />}
        <div className="col-span-full">
          <Button type="submit" variant="primary" disabled={write.isPending || write.isSuccess}>
            Add it as an autonomous order
          </Button>
        </div>
      </Card>
    </form>
  );
}

function Approve({ order }: { order: NonNullable<SetupView["order"]> }) {
  return (
    <Card className="wrap-anywhere space-y-3 p-4 md:p-5">
      <p className="font-mono text-soft text-xs">
        {order.id} · {order.art}
      </p>
      <h2 className="font-serif text-2xl">{order.title}</h2>
      <OrderText row={order} />
      {order.run !== null ? (
        <ButtonLink href={`/log/${order.run}`} variant="primary">
          Watch its run
        </ButtonLink>
      ) : (
        <>
          <p className="border-t pt-3 font-mono text-soft text-xs leading-relaxed">If approved: {order.runPreview}</p>
          <div className="flex flex-wrap gap-2">
            <ActionButton
              variant="primary"
              action={{ do: "start", order: order.id, seen: order.fingerprint, approve: true }}
            >
              Approve and run it now
            </ActionButton>
            <ButtonLink href="/queue">Leave it in the queue</ButtonLink>
          </div>
        </>
      )}
    </Card>
  );
}
