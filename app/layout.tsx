import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Shell } from "@/components/shell/shell";
import { webChief } from "@/lib/http/chief";
import { readShell } from "@/lib/views/shell";
import { snapshot } from "@/lib/views/version";
import "./globals.css";

export const metadata: Metadata = { title: { default: "Chief", template: "%s · Chief" } };

// A page rendered at build time has no nonce, so the content security policy would block its scripts.
export const dynamic = "force-dynamic";

export default function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang="en">
      <body>
        <Shell first={snapshot(webChief(), readShell)}>{children}</Shell>
      </body>
    </html>
  );
}
