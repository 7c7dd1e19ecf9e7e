/** In characters. The oldest answers go first. */
const ROOM = 2 ** 22;
const MOST = 200;

const answers = new Map<string, string>();
let used = 0;

/** A branch or a short hash may name another commit the next time. */
export const isFullHash = (name: string) => /^[0-9a-f]{40}([0-9a-f]{24})?$/.test(name);

export function recallAnswer(question: string): string | undefined {
  return answers.get(question);
}

export function rememberAnswer(question: string, answer: string): void {
  if (answers.has(question) || question.length + answer.length > ROOM / 2) return;
  answers.set(question, answer);
  used += question.length + answer.length;
  for (const [oldest, its] of answers) {
    if (used <= ROOM && answers.size <= MOST) return;
    answers.delete(oldest);
    used -= oldest.length + its.length;
  }
}
