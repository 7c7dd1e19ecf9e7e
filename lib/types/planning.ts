export interface Plan {
  understanding: string;
  assumptions: string[];
  /** The files that it touches. */
  impact: string[];
  /** Commands that exit 0 once the order is done. */
  successCriteria: string[];
  steps: { step: string; verify: string }[];
}

export interface Design {
  /** Numbered from 1, by their place. */
  requirements: string[];
  /** In Markdown. */
  design: string;
}
