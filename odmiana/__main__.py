from odmiana.cli import main

main(prog_name="odmiana")
