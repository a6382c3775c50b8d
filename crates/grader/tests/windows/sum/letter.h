#define LETTER "č"
