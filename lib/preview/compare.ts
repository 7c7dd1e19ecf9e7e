import { MAX_PICTURE_HEIGHT, type PageLoad, type PictureKind, type Shot, type ShotResult } from "@/lib/types";
import { decodePicture, differenceOf, type Picture } from "./pictures";
import type { Screenshot } from "./screenshots";

interface Side {
  load: PageLoad;
  png: Buffer | null;
  picture: Picture | null;
}

type Compared = ShotResult & Pick<Shot, "before" | "after"> & { pngs: Partial<Record<PictureKind, Buffer | null>> };

async function decode({ load, png }: Screenshot): Promise<Side> {
  const picture = png && (await decodePicture(png));
  if (!picture)
    return { load: { ...load, problem: load.problem ?? "its picture is damaged" }, png: null, picture: null };
  return { load: { ...load, cut: picture.height === MAX_PICTURE_HEIGHT || undefined }, png, picture };
}

function troubleOf({ problem, status }: PageLoad): string | undefined {
  if (status !== null && status >= 400) return `it answers ${status}`;
  return problem ?? (status === null ? "it gave no answer" : undefined);
}

/** What a change does to one page, with the pictures that show it. "The same" takes two pages that work. */
export async function compareScreenshots(onMain: Screenshot, onChange: Screenshot): Promise<Compared> {
  const [before, after] = [await decode(onMain), await decode(onChange)];
  const both = { before: before.load, after: after.load, pngs: { before: before.png, after: after.png } };
  const onlyAfter = { ...both, pngs: { after: after.png } };
  const [was, is] = [troubleOf(before.load), troubleOf(after.load)];
  if (after.load.status === 404 && !was) return { ...both, result: "removed" };
  if (is || !after.picture) return { ...both, result: "failed", cause: `${is}${is === was ? ", as on main" : ""}` };
  if (before.load.status === 404) return { ...onlyAfter, before: { ...before.load, errors: [] }, result: "new" };
  if (was || !before.picture) return { ...both, result: "uncompared", cause: was ?? "" };
  const difference = await differenceOf(before.picture, after.picture);
  if (!difference) return { ...onlyAfter, result: "same" };
  return { ...both, pngs: { ...both.pngs, difference: difference.png }, result: "changed", share: difference.share };
}
