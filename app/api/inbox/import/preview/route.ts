import { route } from "@/lib/http/route";
import { importInput, previewImport } from "@/lib/intake/import-preview";

export const POST = route(importInput, previewImport);
