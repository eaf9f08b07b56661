fn main() {
    chomp_sieve::sieve::tmp()
}
