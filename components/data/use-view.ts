import { keepPreviousData, type UseQueryResult, useIsMutating, useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useRef } from "react";
import type { Snapshot } from "@/lib/views";
import { type AnyRoute, type ApiError, get, type InputOf, type ResponseOf } from "./client";
import { liveVersion, useLive } from "./live";

interface Options<R extends AnyRoute> {
  input?: InputOf<R>;
  enabled?: boolean;
  /** For what changes outside the database, such as a transcript. */
  everyMs?: number;
  /** Keep showing the last input's data while the next loads. */
  keepPrevious?: boolean;
}

type View<R extends AnyRoute> = UseQueryResult<ResponseOf<R>, ApiError>;

/** A GET route's data, kept current. Its query key is `[path, input]`, or `[path]` without input. */
export function useView<R extends AnyRoute>(
  path: string,
  options: Options<R> & { first: Snapshot<ResponseOf<R>> },
): View<R> & { data: ResponseOf<R> };
export function useView<R extends AnyRoute>(path: string, options?: Options<R>): View<R>;
export function useView<R extends AnyRoute>(
  path: string,
  { input, first, enabled = true, everyMs, keepPrevious }: Options<R> & { first?: Snapshot<ResponseOf<R>> } = {},
): View<R> {
  const version = useLive((live) => live.version);
  const fetchedAt = useRef(first?.version ?? version);
  const query = useQuery<ResponseOf<R>, ApiError>({
    queryKey: input === undefined ? [path] : [path, input],
    queryFn: () => {
      fetchedAt.current = liveVersion();
      return get<R>(path, input);
    },
    initialData: first?.data,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    refetchInterval: everyMs,
    enabled,
  });

  // One fetch at a time, so that a busy night cannot starve it, and none that could paint over a change on its way.
  const acting = useIsMutating() > 0;
  const { isFetching, refetch } = query;
  useEffect(() => {
    if (!enabled || acting || isFetching || version === null || version === fetchedAt.current) return;
    fetchedAt.current = version;
    void refetch();
  }, [enabled, acting, isFetching, version, refetch]);

  // What failed to load while Chief was away is tried again, even if nothing has changed since.
  const connected = useLive((live) => live.connected);
  const failed = useEffectEvent(() => enabled && query.isError);
  useEffect(() => {
    if (connected && failed()) void refetch();
  }, [connected, refetch]);
  return query;
}
