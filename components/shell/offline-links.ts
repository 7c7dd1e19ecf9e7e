import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { useLive } from "@/components/data/live";
import { toastError } from "@/components/ui/toast";

const ANSWER_WITHIN_MS = 5000;

/**
 * While the page is disconnected, a link is followed only if Chief answers. Otherwise the browser's error page would
 * take the place of this one with its unsaved words, and an app on the home screen has no button that leads back.
 */
export function useOfflineLinks(): void {
  const connected = useLive((live) => live.connected);
  const router = useRouter();
  useEffect(() => {
    if (connected) return;
    const onClick = async (event: MouseEvent) => {
      const link = event.target instanceof Element ? event.target.closest("a") : null;
      if (link?.origin !== location.origin || link.target || event.metaKey || event.ctrlKey) return;
      if (link.hash && link.pathname === location.pathname) return;
      event.preventDefault();
      const answer = await fetch("/api/shell", { signal: AbortSignal.timeout(ANSWER_WITHIN_MS) }).catch(() => null);
      if (answer?.ok) router.push(link.pathname + link.search + link.hash);
      else toastError("Chief did not answer, so this page stays open. Try again once it has reconnected.");
    };
    document.addEventListener("click", onClick, true);
    return () => document.removeEventListener("click", onClick, true);
  }, [connected, router]);
}
