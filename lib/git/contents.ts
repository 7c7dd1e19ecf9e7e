import { createWriteStream, existsSync } from "node:fs";
import { mkdtemp, open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { finished } from "node:stream/promises";
import { archiveKind, SIGNATURE_BYTES } from "@/lib/text";
import { commonDirOf } from "./layout";
import { type GitObject, readObjects } from "./objects";
import { git, gitOrNull, type Repo } from "./run";
import { HUGE_BYTES } from "./settings";

/** Longer than any key. */
const OVERLAP = 2 ** 15;
/** A part of an archive cannot be unpacked, so one is read whole, up to the size that GitHub takes. */
const WHOLE_ARCHIVE_BYTES = 100 * 2 ** 20;
const LFS_POINTER = /^version https:\/\/git-lfs.*\noid sha256:((\w\w)(\w\w)\w{60})\n/;

/** What the objects hold, also in LFS. A huge file comes last, in parts that overlap, each with its offset. */
export async function* readContents(repo: Repo, objects: GitObject[]): AsyncGenerator<[GitObject, Buffer, number]> {
  const small = objects.filter(({ bytes }) => bytes <= HUGE_BYTES);
  let lfsFolder: string | undefined;
  for await (const [object, stored] of readObjects(repo, small)) {
    const [, id, first = "", second = ""] = LFS_POINTER.exec(stored.toString("latin1", 0, 200)) ?? [];
    if (id) lfsFolder ??= (await gitOrNull(repo, ["config", "--get", "lfs.storage"])) || "lfs";
    const inLfs = id && lfsFolder && resolve(commonDirOf(repo.dir), lfsFolder, "objects", first, second, id);
    if (inLfs && existsSync(inLfs)) yield* partsOf(object, inLfs);
    else yield [object, stored, 0];
  }
  for (const object of objects.filter(({ bytes }) => bytes > HUGE_BYTES)) {
    const folder = await mkdtemp(join(tmpdir(), "chief-blob-"));
    try {
      const copy = createWriteStream(join(folder, "blob"));
      const read = git(repo, ["cat-file", object.type, object.id], { onData: (chunk) => copy.write(chunk) });
      await Promise.all([finished(copy), read.finally(() => copy.end())]);
      yield* partsOf(object, join(folder, "blob"));
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }
}

async function* partsOf(object: GitObject, path: string): AsyncGenerator<[GitObject, Buffer, number]> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const start = (await file.read(Buffer.alloc(SIGNATURE_BYTES), { position: 0 })).buffer;
    const kind = archiveKind(start, object.path);
    const step = kind && kind !== "other" && size <= WHOLE_ARCHIVE_BYTES ? size : HUGE_BYTES;
    for (let position = 0; position < size; position += step) {
      const { buffer } = await file.read(Buffer.alloc(Math.min(size - position, step + OVERLAP)), { position });
      yield [object, buffer, position];
    }
  } finally {
    await file.close();
  }
}
