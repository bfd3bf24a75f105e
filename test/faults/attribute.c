// `attribute FILE NAME get` prints an extended attribute, and `attribute FILE NAME set` takes it from the input.
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

int main(int count, char **words) {
  char value[256];
  if (count != 4) return 2;
  if (strcmp(words[3], "set") == 0) return setxattr(words[1], words[2], value, read(0, value, sizeof value), 0) != 0;
  ssize_t size = getxattr(words[1], words[2], value, sizeof value);
  return size < 0 || write(1, value, size) != size;
}
