import type { Role } from "@/lib/config";
import type { FlowName, Stage } from "@/lib/types";

export type ReviewRole = Extract<Role, "reviewer" | "security-reviewer" | "test-reviewer">;

export interface FlowStep {
  stage: Stage;
  /** What a pass is bound to. Without it, a pass lasts until the run goes back to an earlier stage. */
  holdsFor?: "commit" | "patch";
  /** Who fixes a failure. */
  backTo?: Stage;
  /** Failures before the owner is asked, where that is not `dispatch.rounds`. */
  rounds?: number;
  /** The reviewers, who work side by side. */
  roles?: ReviewRole[];
  /** The stage leaves main, the remote's refs and the mailbox as they are. */
  dry?: boolean;
}

const CHECK: FlowStep = { stage: "check", holdsFor: "commit", backTo: "build" };

const RELEASE: FlowStep[] = [
  { stage: "final-gate", holdsFor: "patch", backTo: "build" },
  { stage: "land" },
  { stage: "release-review" },
  { stage: "deploy" },
  { stage: "accept" },
];

export const FLOWS: Record<FlowName, FlowStep[]> = {
  quick: [
    { stage: "prepare" },
    { stage: "build" },
    CHECK,
    { stage: "review", holdsFor: "patch", backTo: "build", roles: ["reviewer"] },
    ...RELEASE,
  ],
  planned: [
    { stage: "prepare" },
    { stage: "plan" },
    { stage: "plan-check", backTo: "plan", rounds: 3 },
    { stage: "plan-review", backTo: "plan", rounds: 3 },
    { stage: "plan-gate", backTo: "plan" },
    { stage: "build" },
    CHECK,
    { stage: "test-review", holdsFor: "patch", backTo: "build", roles: ["test-reviewer"] },
    { stage: "review", holdsFor: "patch", backTo: "build", rounds: 5, roles: ["reviewer", "security-reviewer"] },
    ...RELEASE,
  ],
  // No stage here can land, push or deploy, and none sends the work back.
  rehearsal: [
    { stage: "prepare", dry: true },
    { stage: "build", dry: true },
    { stage: "check", rounds: 1 },
    { stage: "review", rounds: 1, roles: ["reviewer"] },
    { stage: "final-gate" },
    { stage: "dry-land" },
    { stage: "dry-push", rounds: 1 },
    { stage: "dry-release" },
  ],
};
