import { type QueryClient, useMutation, useQueryClient } from "@tanstack/react-query";
import { toastError } from "@/components/ui/toast";
import { type AnyRoute, type ApiError, type InputOf, post, type ResponseOf } from "./client";
import { useDraftStore } from "./use-draft";

interface Options<R extends AnyRoute> {
  /** Paints the change at once, and returns how to take it back. See `updateCachedView`. */
  optimistic?: (input: InputOf<R>, cache: QueryClient) => () => void;
  onSuccess?: (result: ResponseOf<R>, input: InputOf<R>) => void;
  /** The caller shows `error` itself, as a form does, so there is no toast. */
  inline?: boolean;
}

/** A POST route as a mutation. It finds every draft saved. Every view on screen is fetched again afterwards. */
export function useAction<R extends AnyRoute>(path: string, { optimistic, onSuccess, inline }: Options<R> = {}) {
  const cache = useQueryClient();
  const drafts = useDraftStore();
  return useMutation<ResponseOf<R>, ApiError, InputOf<R>, (() => void) | undefined>({
    mutationFn: (input) => drafts.around(() => post<R>(path, input)),
    onMutate: (input) => optimistic?.(input, cache),
    onSuccess: (result, input) => onSuccess?.(result, input),
    onError: (error, _input, takeBack) => {
      takeBack?.();
      if (!inline) toastError(error.message);
    },
    onSettled: () => {
      if (cache.isMutating() === 1) void cache.invalidateQueries();
    },
  });
}

/** Changes a view's cached data, and returns how to take that back. */
export function updateCachedView<Data>(cache: QueryClient, key: unknown[], change: (data: Data) => Data): () => void {
  void cache.cancelQueries({ queryKey: key });
  const before = cache.getQueryData<Data>(key);
  if (before !== undefined) cache.setQueryData(key, change(before));
  return () => cache.setQueryData(key, before);
}
