import { Inline } from "@/components/ui/inline";
import { Markdown } from "@/components/ui/markdown";
import type { Plan } from "@/lib/types";
import { Commentable, placeOf } from "./commentable";
import type { Commenting } from "./comments";
import { Removed, Revised } from "./revisions";

const LISTS = [
  ["assumptions", "Assumptions"],
  ["impact", "Impact"],
  ["successCriteria", "Success criteria"],
] as const;

export const placesOfPlan = ({ steps }: Plan) => steps.map(({ step }, at) => placeOf("step", at, step));

interface Props {
  plan: Plan;
  draft?: Plan | null;
  commenting?: Commenting;
}

/** The five sections. What differs from `draft` is marked, and what the draft had more is listed. */
export function PlanSections({ plan, draft, commenting }: Props) {
  const stepText = ({ step, verify }: Plan["steps"][number]) => `${step}\n${verify}`;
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
          <Removed was={draft?.[key]} now={plan[key]} />
        </div>
      ))}
      <div>
        <h3 className="eyebrow mb-1">Steps</h3>
        <ol className="list-decimal space-y-1 pl-5 marker:text-soft">
          {plan.steps.map((each, index) => (
            <li key={index}>
              <Commentable place={placeOf("step", index, each.step)} commenting={commenting}>
                <Inline>{each.step}</Inline>
                {draft && !draft.steps.map(stepText).includes(stepText(each)) && <Revised />}
                <span className="block text-[13px] text-soft">
                  Verify: <Inline>{each.verify}</Inline>
                </span>
              </Commentable>
            </li>
          ))}
        </ol>
        <Removed was={draft?.steps.map(({ step }) => step)} now={plan.steps.map(({ step }) => step)} />
      </div>
    </div>
  );
}
