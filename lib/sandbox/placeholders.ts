/**
 * To keep work from creating one of these, a CLI's own sandbox on Linux mounts over an empty file or folder of that name.
 * They stay in the worktree when the CLI is killed. Codex does so, and so does the owner's Claude Code in `chief work`.
 */
export const PLACEHOLDERS: string[] = [
  ".agents",
  ".aws",
  ".bash_profile",
  ".bashrc",
  ".claude",
  ".claude/.cc-writes",
  ".claude/agents",
  ".claude/commands",
  ".claude/hooks",
  ".claude/launch.json",
  ".claude/loop.md",
  ".claude/output-styles",
  ".claude/routines",
  ".claude/scheduled_tasks.json",
  ".claude/settings.json",
  ".claude/settings.local.json",
  ".claude/skills",
  ".claude/workflows",
  ".codex",
  ".gitconfig",
  ".gitmodules",
  ".idea",
  ".mcp.json",
  ".profile",
  ".ripgreprc",
  ".vscode",
  ".zprofile",
  ".zshrc",
];
