export const PAGES = [
  { path: "/", name: "Today", key: "t" },
  { path: "/queue", name: "Queue", key: "q" },
  { path: "/inbox", name: "Inbox", key: "i" },
  { path: "/log", name: "Night log", key: "l" },
  { path: "/projects", name: "Projects", key: "p" },
  { path: "/settings", name: "Settings", key: "s" },
];
