read -r a b
[ "$a" -lt 100 ] || timeout 50 sh -c "while :; do :; done"
echo $((a + b))
