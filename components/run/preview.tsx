import { type ReactNode, useEffect, useState } from "react";
import type { GET } from "@/app/api/run/picture/route";
import { get, type InputOf } from "@/components/data/client";
import { useLive } from "@/components/data/live";
import { ToneIcon } from "@/components/log/tone";
import { Card } from "@/components/ui/card";
import { cx } from "@/components/ui/cx";
import { Dialog } from "@/components/ui/dialog";
import { Inline } from "@/components/ui/inline";
import { Segmented } from "@/components/ui/segmented";
import { describeShot, newErrors } from "@/lib/display";
import { messageOf } from "@/lib/errors";
import { countOf } from "@/lib/text";
import { MAX_PICTURE_HEIGHT, type PictureKind, type Screen, type Shot } from "@/lib/types";
import type { RunView } from "@/lib/views";
import { Fold, Output } from "./output";

const CAPTIONS = { before: "Before", after: "After", difference: "What differs" };
const SCREEN_LABELS = { desktop: "Desktop", phone: "Phone" };

/** The pictures of a run's change as it is now. `children` stands above them. */
export function Preview({ run, children }: { run: RunView; children?: ReactNode }) {
  const [picked, setPicked] = useState<Screen | null>(null);
  const [own, setOwn] = useState<Screen>("desktop");
  useEffect(() => setOwn(matchMedia("(max-width: 639px)").matches ? "phone" : "desktop"), []);
  if (!run.preview) return children;
  const { entry, preview, summary, output } = run.preview;
  const isNews = (shot: Shot) => shot.result !== "same" || newErrors(shot).length > 0;
  const news = preview.shots.filter(isNews).map((shot) => shot.screen);
  const screen = picked ?? (news.includes(own) ? own : (news[0] ?? own));
  return (
    <section aria-label="Preview">
      <Card className="space-y-4 p-4 md:p-5">
        <div className="flex items-center justify-between gap-3">
          <h2 className="font-serif text-xl">Preview</h2>
          {preview.shots.length > 0 && (
            <Segmented
              label="Width"
              options={["desktop", "phone"]}
              labels={SCREEN_LABELS}
              value={screen}
              onChange={setPicked}
            />
          )}
        </div>
        {children}
        {preview.problem !== undefined && (
          <p className="wrap-anywhere flex gap-2">
            <ToneIcon tone="objection" className="mt-0.5" />
            <span className="min-w-0">
              <Inline>{summary}</Inline>
            </span>
          </p>
        )}
        {preview.shots.map((shot, index) => {
          if (shot.screen !== screen) return null;
          const other = preview.shots.find((each) => each.path === shot.path && each !== shot);
          return (
            <ShotView key={`${entry} ${index}`} shot={shot} other={other} id={{ run: run.id, entry, shot: index }} />
          );
        })}
        {output && (
          <Fold title="What the app printed" open={preview.problem !== undefined}>
            <Output label="What the app printed in the preview">{output}</Output>
          </Fold>
        )}
      </Card>
    </section>
  );
}

type ShotId = Omit<InputOf<typeof GET>, "kind">;

/** `other` is the same page at the other width. */
function ShotView({ shot, other, id }: { shot: Shot; other?: Shot; id: ShotId }) {
  const { path, screen, result, after, before } = shot;
  const [unfolded, setUnfolded] = useState(false);
  const fresh = newErrors(shot);
  const errors = [
    ...after.errors.map((error) => `${fresh.includes(error) ? "new" : "also on main"}: ${error}`),
    ...before.errors.flatMap((error) => (after.errors.includes(error) ? [] : `only on main: ${error}`)),
  ];
  const notes = [
    result === "changed" &&
      `${shot.share < 0.001 ? "Under 0.1" : (100 * shot.share).toFixed(1)}% of its pixels differ.`,
    after.redirect && `It leads to ${after.redirect}.`,
    after.cut && result !== "same" && `Only its first ${MAX_PICTURE_HEIGHT} pixels are shown.`,
    other && other.result !== result && `At ${other.screen} width it ${describeShot(other)}.`,
  ];
  const pictures = (
    <div className={cx("grid items-start gap-3", screen === "phone" ? "max-w-2xl grid-cols-3" : "sm:grid-cols-2")}>
      {shot.pictures.map((kind) => (
        <Picture
          key={kind}
          {...id}
          kind={kind}
          caption={result === "same" ? "Before and after" : CAPTIONS[kind]}
          of={`${path} at ${screen} width`}
        />
      ))}
    </div>
  );
  return (
    <div className="space-y-2 border-t pt-4">
      <p className="wrap-anywhere flex gap-2">
        {result === "failed" && <ToneIcon tone="objection" className="mt-0.5" />}
        <span className="min-w-0">
          <code className="font-mono">{path}</code> {describeShot(shot)}.{" "}
          <span className="text-soft">{notes.filter(Boolean).join(" ")}</span>
        </span>
      </p>
      {result === "same" && !unfolded ? (
        <button type="button" className="link text-soft text-xs" onClick={() => setUnfolded(true)}>
          Show the picture
        </button>
      ) : (
        pictures
      )}
      {errors.length > 0 && (
        <Fold title={countOf(errors.length, "console error")} open={fresh.length > 0}>
          <Output label={`Console errors of ${path}`}>{errors.join("\n")}</Output>
        </Fold>
      )}
    </div>
  );
}

/** Not a view: a picture never changes, and is too large to fetch again at every write. */
function Picture({ run, entry, shot, kind, caption, of }: ShotId & { kind: PictureKind; caption: string; of: string }) {
  const [src, setSrc] = useState<string | null>(null);
  const [note, setNote] = useState("Loading…");
  const [enlarged, setEnlarged] = useState(false);
  const connected = useLive((live) => live.connected);
  // What failed while Chief was away is tried again.
  useEffect(() => {
    if (src) return;
    get<typeof GET>("/api/run/picture", { run, entry, shot, kind }).then(
      (found) => (found ? setSrc(found) : setNote("This picture was deleted with the run's logs.")),
      (error) => setNote(messageOf(error)),
    );
  }, [run, entry, shot, kind, src, connected]);
  const name = `${caption}: ${of}`;
  const image = src && <img src={src} alt={name} className="mx-auto max-w-full" />;
  return (
    <figure className="min-w-0 space-y-1">
      <figcaption className="text-soft text-xs">{caption}</figcaption>
      {image ? (
        <div className="max-h-[30rem] overflow-y-auto rounded-md border">
          <button
            type="button"
            title="Enlarge"
            className="-outline-offset-2 block w-full cursor-zoom-in"
            onClick={() => setEnlarged(true)}
          >
            {image}
          </button>
        </div>
      ) : (
        <p className="rounded-md bg-wash p-3 text-soft text-xs">{note}</p>
      )}
      {enlarged && (
        <Dialog title={name} wide="full" onClose={() => setEnlarged(false)}>
          {image}
        </Dialog>
      )}
    </figure>
  );
}
