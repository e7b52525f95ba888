class L:
    def decide(self, position, seed):
        import helper

        return helper.pick(position.legal_moves())
