import inter from "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2";
import mono from "@fontsource-variable/jetbrains-mono/files/jetbrains-mono-latin-wght-normal.woff2";
import newsreader from "@fontsource-variable/newsreader/files/newsreader-latin-wght-normal.woff2";
import type { Metadata, Viewport } from "next";
import type { ReactNode } from "react";
import { preload } from "react-dom";
import { Shell } from "@/components/shell/shell";
import { draftsSince, outboxKey } from "@/lib/drafts";
import { storageNameOf, webChief } from "@/lib/http";
import { readShell, snapshot } from "@/lib/views";
import "./globals.css";

export const metadata: Metadata = {
  title: { default: "Chief", template: "%s · Chief" },
  icons: { icon: "/icon.svg", apple: "/icon-180.png" },
  appleWebApp: { title: "Chief" },
};

export const viewport: Viewport = {
  viewportFit: "cover",
  interactiveWidget: "resizes-content",
  themeColor: [
    { media: "(prefers-color-scheme: light)", color: "#faf8f2" },
    { media: "(prefers-color-scheme: dark)", color: "#161511" },
  ],
};

// A page rendered at build time has no nonce, so the content security policy would block its scripts.
export const dynamic = "force-dynamic";

export default function RootLayout({ children }: { children: ReactNode }) {
  // Otherwise each page is laid out in the system's fonts first, and then again.
  for (const font of [inter, newsreader, mono])
    preload(font, { as: "font", type: "font/woff2", crossOrigin: "anonymous" });
  return (
    <html lang="en">
      <body>
        <Shell
          first={snapshot(webChief(), readShell)}
          drafts={draftsSince(webChief(), 0)}
          storageName={storageNameOf(webChief().home.root)}
          outboxKey={outboxKey(webChief().home)}
        >
          {children}
        </Shell>
      </body>
    </html>
  );
}
