import { route } from "@/lib/http";
import { importInput, previewImport } from "@/lib/intake";

export const POST = route(importInput, previewImport);
