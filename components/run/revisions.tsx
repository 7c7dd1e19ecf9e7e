import { Marker } from "@/components/ui/marker";

export const Revised = () => (
  <span className="ml-3 whitespace-nowrap font-normal font-sans text-xs normal-case tracking-normal">
    <Marker color="yellow">revised</Marker>
  </span>
);

/** What an earlier version had more. */
export function Removed({ was = [], now }: { was?: string[]; now: string[] }) {
  return was
    .filter((item) => !now.includes(item))
    .map((item, index) => (
      <p key={index} className="text-soft text-xs">
        Removed: <del>{item}</del>
      </p>
    ));
}
