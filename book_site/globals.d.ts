// What other people's scripts leave on the page, as far as ours use it.

declare const RevealNotes: unknown;
declare const Reveal: {
  initialize(settings: object): Promise<void>;
  on(name: string, listener: (event: { currentSlide: Element }) => void): void;
  getCurrentSlide(): Element;
  getSlides(): Element[];
};

/** Written by search.py. */
declare const TERMS: {
  address: string;
  title: string;
  page: string;
  text: string;
  names: string[];
}[];

interface Pagefind {
  options(settings: object): Promise<void>;
  search(query: string): Promise<{
    results: {
      score: number;
      data(): Promise<{
        excerpt: string;
        meta: Record<"address" | "title" | "page" | "weight", string>;
      }>;
    }[];
  }>;
}
