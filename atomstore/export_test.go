package atomstore

// Skim is for the test that it agrees with the index.
var Skim = (*Store).skim
