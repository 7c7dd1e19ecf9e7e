"use client";

import PageFailed from "./error";
import "./globals.css";

/** For when even the sidebar cannot be read. */
export default function ShellFailed() {
  return (
    <html lang="en">
      <body>
        <title>Chief</title>
        <main>
          <PageFailed />
        </main>
      </body>
    </html>
  );
}
