// The grader's sandbox imports Pyodide's files, which are downloaded later and have no types.
declare module "*.mjs";
