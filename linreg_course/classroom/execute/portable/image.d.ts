// Pyodide's files are there only in an image, and its internals have no types.
declare module "*.mjs";
