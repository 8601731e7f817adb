// How much each signal counts. They were fitted to bug reports and commit messages of fourteen
// projects, and are held near one another, so that no project's habits decide. See docs/code-graph.md.
export const WEIGHTS = {"words": 0.6, "proseWords": 0.7, "titleWords": 1.1, "nameWords": 0.6, "titleNameWords": 0.5, "pathWords": 1.1, "titlePathWords": 0.7, "defines": 0.2, "titleDefines": 0.3, "quotedLines": 0.9, "quotedMessages": 0.9, "namedFile": 0.8, "titleNamesFile": 0.4, "namedModule": 0.7, "stackFrame": 1.3, "size": -0.2, "isTest": -5.0, "isSample": -3.0, "isText": -5.0, "alikeCommits": 0.6, "titleAlikeCommits": 0.8, "changedOften": 0.2, "changedLately": 0.3, "testedByMatch": 0.3, "changedTogether": 0.2, "importedByMatch": 0.8, "calledByNamed": 0.7, "extendedByNamed": 0.3, "passage": 1.0, "titlePassage": 1.3};

export type Signals = Partial<Record<keyof typeof WEIGHTS, Float64Array>>;
