/** What a stage is for. The step function and the screens go by this, and never by a stage's name. */
export type StageKind =
  /** Makes something: a worktree, a plan, a change. */
  | "work"
  /** A command or a rule judges the work. No answer of the owner's stands in for its pass. */
  | "check"
  /** Finds something out for the reviews and the owner. It objects only where that belies an earlier pass, and its time is not the run's. */
  | "measure"
  /** An agent judges the work. */
  | "review"
  /** The owner may have to approve. */
  | "gate"
  /** Its pass names the commit on main. From then on, no stage before it runs again. */
  | "land"
  | "deploy"
  /** Its pass says how far the order got. */
  | "accept"
  /** Runs only after a stage has left production broken. */
  | "rollback";

/** All that other code knows of a stage. It is stored with each run, so it holds no code. */
export interface Stage {
  name: string;
  /** As the owner reads it. */
  label: string;
  kind: StageKind;
  /** The agents that it calls. Several work side by side. */
  roles?: string[];
  /** What it leaves in the worktree is work, and is committed. Any other stage's edits are thrown away. */
  writes?: boolean;
  /** It may write only tests, and no later stage may change them. */
  testsOnly?: boolean;
  /** Its agent may build and run things, in a checkout that is thrown away. */
  runsCommands?: boolean;
  /** The flow does not go on from it with an empty diff. */
  mustChange?: boolean;
  /** What a pass is bound to. Without it, a pass lasts until the run goes back to an earlier stage. */
  holdsFor?: "commit" | "patch";
  /** Its pass voids those of all later stages. So does the pass of any stage that the work was sent back to. */
  voidsLater?: boolean;
  /** The stage that fixes what this one objects to, unless the objection names another. */
  backTo?: string;
  /** Objections before the owner is asked, where that is not `dispatch.rounds`. */
  rounds?: number;
  /** A gate that asks only about what it finds, also in a dialog run or with `confirm`. */
  onFindings?: boolean;
  /** It pushes the branch. The run then builds on the remote's main, and not on the owner's. */
  publishes?: boolean;
  /** The run's deadline does not stop it. */
  untimed?: boolean;
  /** It leaves main, the remote's refs and the mailbox as they are. */
  dry?: boolean;
  /** A run of 0.1.0 had it, and a release does its work now. It is drawn where the journal has it, and never runs. */
  retired?: boolean;
}

/** The stages of a run or a release, in order. */
export type Flow = Stage[];

/** The state of a run's branch. `patch` identifies its change, whatever commit of main it sits on; "" is none. */
export interface BranchHead {
  commit: string;
  patch: string;
}
