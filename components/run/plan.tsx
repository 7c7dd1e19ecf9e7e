import { Inline } from "@/components/ui/inline";
import { Markdown } from "@/components/ui/markdown";
import { Marker } from "@/components/ui/marker";
import type { Plan } from "@/lib/runner";

const LISTS = [
  ["assumptions", "Assumptions"],
  ["impact", "Impact"],
  ["successCriteria", "Success criteria"],
] as const;

const Revised = () => (
  <span className="ml-3 whitespace-nowrap font-normal font-sans text-xs normal-case tracking-normal">
    <Marker color="yellow">revised</Marker>
  </span>
);

/** The five sections. What differs from `draft` is marked, and what the draft had more is listed. */
export function PlanSections({ plan, draft }: { plan: Plan; draft?: Plan | null }) {
  const stepText = ({ step, verify }: Plan["steps"][number]) => `${step}\n${verify}`;
  const dropped = (was: string[] = [], now: string[]) =>
    was
      .filter((item) => !now.includes(item))
      .map((item) => (
        <p key={item} className="text-soft text-xs">
          Removed: <del>{item}</del>
        </p>
      ));
  return (
    <div className="wrap-anywhere space-y-4 leading-relaxed">
      <div>
        <h3 className="eyebrow mb-1">
          Understanding
          {draft && draft.understanding !== plan.understanding && <Revised />}
        </h3>
        <Markdown>{plan.understanding}</Markdown>
      </div>
      {LISTS.map(([key, title]) => (
        <div key={key}>
          <h3 className="eyebrow mb-1">{title}</h3>
          <ul className="list-disc pl-5 marker:text-edge">
            {plan[key].map((item, index) => (
              <li key={index}>
                {key === "assumptions" ? (
                  <Inline>{item}</Inline>
                ) : (
                  <code className="whitespace-pre-wrap font-mono text-[13px]">{item}</code>
                )}
                {draft && !draft[key].includes(item) && <Revised />}
              </li>
            ))}
          </ul>
          {dropped(draft?.[key], plan[key])}
        </div>
      ))}
      <div>
        <h3 className="eyebrow mb-1">Steps</h3>
        <ol className="list-decimal space-y-1 pl-5 marker:text-soft">
          {plan.steps.map((each, index) => (
            <li key={index}>
              <Inline>{each.step}</Inline>
              {draft && !draft.steps.map(stepText).includes(stepText(each)) && <Revised />}
              <span className="block text-[13px] text-soft">
                Verify: <Inline>{each.verify}</Inline>
              </span>
            </li>
          ))}
        </ol>
        {dropped(
          draft?.steps.map(({ step }) => step),
          plan.steps.map(({ step }) => step),
        )}
      </div>
    </div>
  );
}
