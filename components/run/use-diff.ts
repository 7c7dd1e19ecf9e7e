import { useQuery } from "@tanstack/react-query";
import type { GET } from "@/app/api/run/diff/route";
import { get, type InputOf } from "@/components/data/client";

const PATH = "/api/run/diff";

/** A commit's diff never changes, so unlike a view it is fetched once. */
export function useDiff(input: InputOf<typeof GET>, enabled = true) {
  return useQuery({
    queryKey: [PATH, input],
    queryFn: () => get<typeof GET>(PATH, input),
    staleTime: "static",
    enabled,
  });
}
