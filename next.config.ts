import type { NextConfig } from "next";

const config: NextConfig = {
  output: "standalone",
  agentRules: false,
  poweredByHeader: false,
  // On loopback compression only costs time, and it holds back server-sent events.
  compress: false,
  // That redirect would be answered before the guard has seen the request.
  skipTrailingSlashRedirect: true,
  images: { unoptimized: true },
  // Otherwise the proxy sees, and redirects to, "localhost" where the browser said 127.0.0.1.
  skipProxyUrlNormalize: true,
  serverExternalPackages: ["better-sqlite3", "@anthropic-ai/sandbox-runtime"],
  // Next leaves these out of its bundle unless told otherwise, and an installed Chief does not have them.
  transpilePackages: ["node-cron", "pino"],
  turbopack: {
    // imapflow loads pino, whose worker threads cannot be bundled. Chief turns that logger off.
    resolveAlias: { pino: "./node_modules/pino/browser.js" },
    // The build copies only what it names out of the traced files, so a wide trace does no harm.
    ignoreIssue: [{ path: "**/lib/**", title: /Dynamic filesystem access/ }],
  },
  // A lockfile further up would make Next take that folder for the project.
  outputFileTracingRoot: import.meta.dirname,
  // These match at any depth, so "./dist/**" would also drop next/dist from the package.
  outputFileTracingExcludes: { "*": ["./dist/web/**", "./dist/workers/**"] },
  // `npm run lint` checks the types.
  typescript: { ignoreBuildErrors: true, tsconfigPath: "tsconfig.next.json" },
};

export default config;
