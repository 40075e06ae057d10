/**
 * The server looks for this word in a page function's error. It has a file of its own because the server imports it, and
 * the rest of the page's code needs libraries that an installed package does not have.
 */
export const GONE = 'wbt:gone';
