export { parseStatus } from "./status/parse";
export { warningAbout } from "./tasks/evidence";
export { readTaskFolder, readTasks } from "./tasks/read";
export { withoutOwnPart } from "./tasks/shared-ids";
export { wordsOfTodoTxt } from "./tasks/todo-txt";
export { isOpenItem, MAX_IMPORT_BYTES, type TaskItem, type TaskList } from "./tasks/types";
