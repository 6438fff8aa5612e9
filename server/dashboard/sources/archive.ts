// An RPG Maker project as the server wants it: a zip of the database, and of the scripts that the import reads.
import { unzipSync, zipSync } from "fflate";

/** A file within what was dropped or chosen. */
export interface Member {
  path: string;
  read: () => Promise<Uint8Array>;
}

export function memberOf(file: File, path: string): Member {
  return { path, read: async () => new Uint8Array(await file.arrayBuffer()) };
}

export async function membersOfZip(zip: File): Promise<Member[]> {
  const files = unzipSync(new Uint8Array(await zip.arrayBuffer()), { filter: ({ name }) => /\.js(on)?$/i.test(name) });
  return Object.entries(files).map(([path, bytes]) => ({ path: path.replaceAll("\\", "/"), read: () => Promise.resolve(bytes) }));
}

function folded(path: string): string {
  return path.normalize("NFC").toLowerCase();
}

function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** Undefined if there is no database among them. */
export async function zipProject(members: Member[]): Promise<File | undefined> {
  const databases = members.filter(({ path }) => /(^|\/)(System|Enemies)\.json$/i.test(path) && !path.includes("__MACOSX/")).map(({ path }) => folderOf(path));
  if (databases.length === 0) return undefined;
  const lists = members.filter(({ path }) => /(^|\/)js\/plugins\.js$/i.test(path));
  const listed = folded((await Promise.all(lists.map(async ({ read }) => new TextDecoder().decode(await read())))).join());
  const isWanted = ({ path }: Member) => {
    const [, plugin] = /(?:^|\/)js\/plugins\/(?:.*\/)?([^/]+)\.js$/.exec(folded(path)) ?? [];
    if (plugin !== undefined) return listed.includes(plugin);
    return /(^|\/)js\/(plugins|main|(rpg|rmmz)_(core|managers|objects))\.js$/i.test(path) || (/\.json$/i.test(path) && databases.includes(folderOf(path)));
  };
  const files = await Promise.all(members.filter(isWanted).map(async ({ path, read }) => [path, await read()] as const));
  return new File([zipSync(Object.fromEntries(files), { level: 1 })], "project.zip");
}

/** One table of the database, from the `folder` that the import named, or else from any. */
export async function fileIn(zip: File, name: string, folder?: string): Promise<File> {
  const isIt = (path: string) => (folder === undefined ? folded(`/${path}`).endsWith(folded(`/${name}`)) : folded(path) === folded(folder + name));
  return new File(Object.values(unzipSync(new Uint8Array(await zip.arrayBuffer()), { filter: (file) => isIt(file.name) })).slice(0, 1), name);
}
