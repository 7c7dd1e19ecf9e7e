/**
 * To keep work from creating one of these, a sandbox on Linux mounts over an empty file or folder of that name.
 * They stay in the worktree when the sandbox is killed.
 */
export const PLACEHOLDERS: string[] = [
  ".bash_profile",
  ".bashrc",
  ".claude",
  ".claude/agents",
  ".claude/commands",
  ".claude/settings.json",
  ".claude/settings.local.json",
  ".claude/skills",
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
