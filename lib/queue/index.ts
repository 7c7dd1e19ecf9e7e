export { askAboutObstacles } from "./ask-about-obstacles";
export { listClosed, listQueue, listQueueBriefly, type OrderView, viewOrder } from "./list";
export { dependentsOf } from "./lookups";
export { whatsNext } from "./next";
export { dateAhead, type Obstacle, obstacleOf, prerequisiteOf } from "./obstacles";
export { listQuestions, postponeQuestion, type QuestionView, questionJson } from "./questions";
export { mayGatherMore, releaseTurnOf } from "./release";
export { suggestDrops } from "./sweep";
export { configOrDefaults, isAnswered, loadWorld, type Queued, type World, waitOf } from "./world";
