// Node's stack is fixed on Windows. This depth is several times what it allows by default.
const depth = (left) => (left ? depth(left - 1) + 1 : 0);
console.log(depth(50000) * 20);
