// The version comes first and the rest is loaded after it, because an old Node could not parse the rest.
import { requireNode } from "../bin/node-version.js";

requireNode();
import("./ready/steps.js");
