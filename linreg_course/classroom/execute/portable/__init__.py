"""The sandbox for any system: Pyodide, which is Python in WebAssembly, run by Deno."""
