import { mentions } from "./languages";
import { anyOf, labelOf } from "./words";

const VERBS = anyOf(`
  abstract, adapt, add, adjust, align, allow, analy[sz]e, animate, apply, ask, assign, attach, audit, automate, avoid,
  benchmark, bring, build, bump, buy, cache, calculate, call, catch, centrali[sz]e, change, check, choose, clarify, clean,
  cleanup, collect, combine, compare, compile, complete, compute, configure, confirm, connect, consider, consolidate, continue,
  convert, copy, correct, create, customi[sz]e, debug, decide, decouple, decrease, define, delete, deploy, deprecate, describe,
  design, detect, determine, develop, disable, disallow, display, do, document, download, draw, drop, eliminate, embed, emit,
  enable, encrypt, enforce, enhance, ensure, evaluate, expand, explain, explore, export, expose, extend, extract, factor, fetch,
  figure, fill, finali[sz]e, find, finish, fix, flesh, generali[sz]e, generate, get, give, handle, hide, identify, implement,
  import, improve, include, increase, initiali[sz]e, insert, install, integrate, introduce, investigate, learn, let, load, look,
  make, maybe, measure, merge, migrate, modify, move, normali[sz]e, notify, optimi[sz]e, organi[sz]e, parse, perform, pick,
  polish, populate, port, prepare, preserve, prevent, print, provide, publish, push, put, read, rebuild, recover, redesign,
  redirect, redo, reduce, refactor, refine, reimplement, release, remember, remove, rename, render, reorder, reorganize, repair,
  replace, research, resize, resolve, restore, restrict, restructure, rethink, retrieve, reuse, revert, review, revise, revisit, rework,
  rewrite, rotate, run, sanitize, save, scale, send, separate, serve, set, setup, ship, shorten, show, simplify, solve, specify,
  speed, split, standardi[sz]e, start, stop, store, streamline, submit, support, swap, switch, take, teach, test, think, tidy,
  track, translate, try, tune, turn, tweak, unify, update, upgrade, upload, use, validate, verify, wire, wrap, write`);

/** What may stand before the verb: "Also add", "Properly handle", "Need to fix". */
const LEAD =
  /^((also|then|just|please|first|better|re|(?!apply|supply|reply)\w{4,}ly|((i|we) )?(need|have|want) to) ){1,2}(?=\S)/;

/** "Add a cache" is work wherever it stands. */
export function isCommand(text: string): boolean {
  const opening = text.slice(0, 100);
  return [opening, opening.replace(/^[^:]*:/, "")].some((part) => {
    const words = labelOf(part);
    if (mentions("command", words)) return true;
    const [verb = "", object] = words.replace(LEAD, "").split(" ");
    return (
      (object !== undefined || LEAD.test(words)) && VERBS.test(verb) && !/^(is|are|was|has|uses|of)$/.test(object ?? "")
    );
  });
}
