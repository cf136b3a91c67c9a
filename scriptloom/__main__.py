from scriptloom.cli.main import main

main()
