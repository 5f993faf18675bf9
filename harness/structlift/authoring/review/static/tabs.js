// The tabs of the panel, in their order.

import { continuations } from "./continuations.js";
import { links } from "./links.js";
import { outline } from "./outline.js";
import { questions } from "./questions.js";

export const TABS = [outline, links, continuations, questions];
