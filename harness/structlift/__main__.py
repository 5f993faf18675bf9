from structlift.cli import main

main()
